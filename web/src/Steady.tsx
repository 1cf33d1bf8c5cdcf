import { useEffect, useRef, type ComponentProps, type ReactNode } from "react";

/** A box that keeps its height when its content shrinks, unless the reader has folded something or resized the page. */
export function Steady(props: ComponentProps<"div">): ReactNode {
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const box = ref.current;
    if (!box) return;
    const hold = (): void => box.style.setProperty("min-height", `${box.getBoundingClientRect().height}px`);
    const release = (): void => {
      box.style.removeProperty("min-height");
      hold();
    };
    const observer = new ResizeObserver(hold);
    observer.observe(box);
    box.addEventListener("toggle", release, true);
    addEventListener("resize", release);
    return () => {
      observer.disconnect();
      box.removeEventListener("toggle", release, true);
      removeEventListener("resize", release);
    };
  }, []);
  return <div ref={ref} {...props} />;
}
