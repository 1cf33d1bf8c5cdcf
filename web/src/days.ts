// Days are the browser's own. The server only gets the moments at which they begin.

/** As `<input type="date">` has it: 2026-03-15. */
export function dayOf(time: Date): string {
  const pad = (part: number, length: number): string => String(part).padStart(length, "0");
  return `${pad(time.getFullYear(), 4)}-${pad(time.getMonth() + 1, 2)}-${pad(time.getDate(), 2)}`;
}

/** The first moment of the day that is `later` days after this one, if it is a day. */
export function startOf(day: string, later = 0): Date | undefined {
  const noon = new Date(`${day}T12:00`);
  // The browser would take February 30 for a day in March.
  if (Number.isNaN(noon.getTime()) || dayOf(noon) !== day) return undefined;
  noon.setDate(noon.getDate() + later);
  noon.setHours(0);
  return noon;
}
