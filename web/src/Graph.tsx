// Boxes in two columns, with a line from left to right for each link. The page lays the boxes out, so none is cut short
// or out of view, and the lines are drawn between the places that they got.
import { useLayoutEffect, useRef, useState, type ReactNode } from "react";

export interface Box {
  id: string;
  side: "left" | "right";
  /** From 1. */
  row: number;
  tone: string;
  content: ReactNode;
}

export interface Line {
  from: string;
  to: string;
  tone: string;
  isDashed?: boolean;
}

/** Each line meets a box at a height of its own, in the order of the boxes at the other ends, so that none merge. */
function curves(graph: HTMLElement, lines: Line[]): string[] {
  const boxes = new Map([...graph.querySelectorAll<HTMLElement>(".box")].map((box) => [box.dataset.id, box]));
  const top = (id: string): number => boxes.get(id)?.offsetTop ?? 0;
  const height = (box: HTMLElement, line: Line, own: "from" | "to", other: "from" | "to"): number => {
    const siblings = lines.filter((each) => each[own] === line[own]).sort((a, b) => top(a[other]) - top(b[other]));
    return box.offsetTop + (box.offsetHeight * (siblings.indexOf(line) + 1)) / (siblings.length + 1);
  };
  return lines.map((line) => {
    const [from, to] = [boxes.get(line.from), boxes.get(line.to)];
    if (!from || !to) return "";
    const [left, right] = [from.offsetLeft + from.offsetWidth, to.offsetLeft];
    const [start, end] = [height(from, line, "from", "to"), height(to, line, "to", "from")];
    const bend = (right - left) / 5;
    return `M ${left} ${start} C ${left + bend} ${start} ${right - bend} ${end} ${right} ${end}`;
  });
}

export function Graph({ label, boxes, lines }: { label: string; boxes: Box[]; lines: Line[] }): ReactNode {
  const graph = useRef<HTMLDivElement>(null);
  const [paths, setPaths] = useState<string[]>([]);
  const [pointedAt, pointAt] = useState<string>();
  useLayoutEffect(() => {
    const element = graph.current;
    if (!element) return;
    // It is also called once when it begins to observe.
    const observer = new ResizeObserver(() => setPaths(curves(element, lines)));
    observer.observe(element);
    return () => observer.disconnect();
  }, [boxes, lines]);

  const isFaded = ({ from, to }: Line): boolean => pointedAt !== undefined && ![from, to].includes(pointedAt);
  const rowsOfSide = (side: string): number[] => boxes.filter((box) => box.side === side).map((box) => box.row);
  const lastRow = Math.max(...boxes.map((box) => box.row));
  // A box has the rows down to the next one on its side, so that a tall one leaves no gap on the other side.
  const endRow = ({ side, row }: Box): number => Math.min(lastRow + 1, ...rowsOfSide(side).filter((own) => own > row));
  return (
    <div ref={graph} className="graph" role="group" aria-label={label}>
      <svg aria-hidden>
        {lines.map((line, at) => (
          <path
            key={line.from + line.to}
            d={paths[at]}
            className={`${line.tone}${line.isDashed ? " dashed" : ""}${isFaded(line) ? " faded" : ""}`}
          />
        ))}
      </svg>
      {boxes.map((box) => (
        <div
          key={box.id}
          data-id={box.id}
          className={`box ${box.side} ${box.tone}`}
          style={{ gridRow: `${box.row} / ${endRow(box)}` }}
          onPointerEnter={() => pointAt(box.id)}
          onPointerLeave={() => pointAt(undefined)}
        >
          {box.content}
        </div>
      ))}
    </div>
  );
}
