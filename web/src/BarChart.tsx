import { scaleBand, scaleLinear } from "d3-scale";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { Card, Table, figure, type Column } from "./parts";

export interface Span {
  label: string;
  /** Where its entries are listed. */
  href: string;
}

export interface Series {
  name: string;
  /** The class that gives its colour. */
  tone: string;
  /** One for each span. */
  values: number[];
}

interface Props {
  title: string;
  spans: Span[];
  series: Series[];
  /** What to say if all values are zero. */
  empty: string;
}

/** In pixels. Widths are in percent, so that the chart fits its card without being measured. */
const [TOP, BOTTOM, HEIGHT] = [8, 138, 160];
const short = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

function Bars({ title, spans, series }: Omit<Props, "empty">): ReactNode {
  const [, navigate] = useLocation();
  const totals = spans.map((_, at) => sum(series.map(({ values }) => values[at] ?? 0)));
  const x = scaleBand<number>(spans.keys(), [0, 100]).padding(0.2);
  const y = scaleLinear([Math.min(0, ...totals), Math.max(0, ...totals)], [BOTTOM, TOP]).nice(3);
  const ticks = y.ticks(3).filter((tick) => Number.isInteger(tick) || !totals.every(Number.isInteger));
  const labels = [
    { at: 0, x: "0%", anchor: "start" },
    { at: Math.floor(spans.length / 2), x: `${(x(Math.floor(spans.length / 2)) ?? 0) + x.bandwidth() / 2}%` },
    { at: spans.length - 1, x: "100%", anchor: "end" },
  ] as const;

  const bar = (span: Span, at: number): ReactNode => {
    const parts = series.map(({ name, tone, values }) => ({ name, tone, value: values[at] ?? 0 }));
    const place = { x: `${x(at)}%`, width: `${x.bandwidth()}%` };
    return (
      <g key={at} className="bar" onClick={() => navigate(span.href)}>
        <title>{`${span.label}: ${parts.map(({ name, value }) => `${figure(value)} ${name}`).join(", ")}`}</title>
        <rect className="target" {...place} y={0} height={BOTTOM} />
        {parts.map(({ name, tone, value }, level) => {
          const below = sum(parts.slice(0, level).map((part) => part.value));
          const [from, to] = [y(below), y(below + value)];
          // One refusal among thousands of calls should still be seen.
          const height = Math.max(Math.abs(to - from), 1.5);
          return (
            value !== 0 && (
              <rect key={name} className={tone} {...place} y={Math.max(from, to) - height} height={height} />
            )
          );
        })}
      </g>
    );
  };
  return (
    <div className="chart">
      <svg height={HEIGHT} role="img" aria-label={`${title}, from ${spans[0]?.label} to ${spans.at(-1)?.label}`}>
        {ticks.map((tick) => (
          <g key={tick}>
            <line x2="100%" y1={y(tick)} y2={y(tick)} />
            <text x={-8} y={y(tick) + 4} textAnchor="end">
              {short.format(tick)}
            </text>
          </g>
        ))}
        {spans.map(bar)}
        {labels.map((label) => (
          <text key={label.at} x={label.x} y={HEIGHT - 4} textAnchor={"anchor" in label ? label.anchor : "middle"}>
            {spans[label.at]?.label}
          </text>
        ))}
      </svg>
    </div>
  );
}

/** Stacked bars over time, with the same figures as a table. */
export function BarChart({ title, spans, series: all, empty }: Props): ReactNode {
  const series = all.filter(({ values }) => values.some(Boolean));
  const rows = [...spans.entries()].filter(([at]) => series.some(({ values }) => values[at])).toReversed();
  const columns = series.map(({ name, values }): Column<[number, Span]> => [
    name,
    ([at]) => figure(values[at] ?? 0),
    "number",
  ]);
  return (
    <Card
      title={title}
      aside={series.map(({ name, tone, values }) => (
        <span key={name} className={`key ${tone}`}>
          {figure(sum(values))} {name}
        </span>
      ))}
    >
      {series.length === 0 ? (
        <p className="no-chart quiet">{empty}</p>
      ) : (
        <>
          <Bars title={title} spans={spans} series={series} />
          <details>
            <summary className="quiet">As a table</summary>
            <Table
              rows={rows}
              columns={[["When", ([, span]) => <Link href={span.href}>{span.label}</Link>], ...columns]}
            />
          </details>
        </>
      )}
    </Card>
  );
}
