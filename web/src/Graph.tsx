import { Controls, Position, ReactFlow, type Edge, type Node } from "@xyflow/react";
import { useSyncExternalStore, type ReactNode } from "react";

export interface Box {
  id: string;
  column: number;
  kind: string;
  label: string;
  tone: string;
  href?: string;
}

export interface Arrow {
  from: string;
  to: string;
  tone: string;
  isDashed?: boolean;
}

const [HEIGHT, DOWN] = [50, 62];
const narrow = matchMedia("(max-width: 760px)");

function onResize(notify: () => void): () => void {
  narrow.addEventListener("change", notify);
  return () => narrow.removeEventListener("change", notify);
}

/** Boxes in columns, each as near as it can be to those that point at it. */
function placed(boxes: Box[], arrows: Arrow[]): Map<string, number> {
  const rows = new Map<string, number>();
  const parents = Map.groupBy(arrows, (arrow) => arrow.to);
  for (const [, column] of [...Map.groupBy(boxes, (box) => box.column)].sort(([a], [b]) => a - b)) {
    const wish = (box: Box): number =>
      Math.min(...(parents.get(box.id) ?? []).map(({ from }) => rows.get(from) ?? Infinity), 1e6) % 1e6;
    let free = 0;
    for (const box of column.toSorted((a, b) => wish(a) - wish(b))) {
      rows.set(box.id, (free = Math.max(free, wish(box))));
      free += 1;
    }
  }
  return rows;
}

export function Graph({ label, boxes, arrows }: { label: string; boxes: Box[]; arrows: Arrow[] }): ReactNode {
  const rows = placed(boxes, arrows);
  const [width, across, zoom] = useSyncExternalStore(onResize, () => narrow.matches) ? [104, 114, 0.76] : [200, 270, 1];
  const nodes: Node[] = boxes.map((box) => ({
    id: box.id,
    position: { x: box.column * across, y: (rows.get(box.id) ?? 0) * DOWN },
    width,
    height: HEIGHT,
    measured: { width, height: HEIGHT },
    className: `box ${box.tone}`,
    sourcePosition: Position.Right,
    targetPosition: Position.Left,
    data: {
      label: (
        <>
          <small>{box.kind}</small>
          {box.href ? (
            <a href={`#${box.href}`} title={box.label}>
              {box.label}
            </a>
          ) : (
            <span title={box.label}>{box.label}</span>
          )}
        </>
      ),
    },
  }));
  const edges: Edge[] = arrows.map(({ from, to, tone, isDashed }, at) => ({
    id: String(at),
    source: from,
    target: to,
    className: `${tone} ${isDashed ? "dashed" : ""}`,
    domAttributes: { "aria-hidden": true },
  }));
  const height = (Math.max(0, ...rows.values()) + 1) * DOWN * zoom + 80;
  return (
    <div className="graph" style={{ height: Math.min(Math.max(height, 170), 760) }}>
      <ReactFlow
        key={`${boxes.length}/${height}/${width}`}
        aria-label={label}
        nodes={nodes}
        edges={edges}
        fitView
        fitViewOptions={{ maxZoom: 1, minZoom: 0.6, padding: 0.02 }}
        minZoom={0.15}
        nodesDraggable={false}
        nodesConnectable={false}
        nodesFocusable={false}
        edgesFocusable={false}
        zoomOnScroll={false}
        preventScrolling={false}
      >
        <Controls showInteractive={false} orientation="horizontal" />
      </ReactFlow>
    </div>
  );
}
