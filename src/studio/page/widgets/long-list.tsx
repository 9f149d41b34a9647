import type { ComponentChild, RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Size } from "../../../labels/index.js";

const SPARE_ROWS = 2;

interface LongListProps {
  readonly count: number;
  readonly rowHeight: number;
  /** A row to scroll into sight. */
  readonly reveal?: number;
  /** Stays at the top, is as wide as the rows, and as high as one. */
  readonly heading?: ComponentChild;
  /** Lays out the rows from `start` up to `end`. */
  children(start: number, end: number): ComponentChild;
}

/** Scrolls like a list of any length, but holds only the rows in sight. */
export function LongList({ count, rowHeight, reveal = -1, heading, children }: LongListProps) {
  const scroller = useRef<HTMLDivElement>(null);
  const { height } = useSize(scroller);
  const [top, setTop] = useState(0);
  const rowsAbove = heading ? 1 : 0;

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element || reveal < 0) return;
    const lowest = (reveal + rowsAbove + 1) * rowHeight - element.clientHeight;
    element.scrollTop = Math.min(Math.max(element.scrollTop, lowest), reveal * rowHeight);
    setTop(element.scrollTop);
  }, [reveal, rowHeight, rowsAbove]);

  const start = Math.max(0, Math.min(count, Math.floor(top / rowHeight)) - SPARE_ROWS);
  const end = Math.min(count, Math.ceil((top + height) / rowHeight) + SPARE_ROWS);
  return (
    <div class="long-list" ref={scroller} onScroll={(event) => setTop(event.currentTarget.scrollTop)}>
      {heading}
      <div style={{ height: `${count * rowHeight}px`, paddingTop: `${start * rowHeight}px` }}>
        {children(start, end)}
      </div>
    </div>
  );
}

export function useSize(element: RefObject<Element | null>): Size {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    if (!element.current) return;
    const observer = new ResizeObserver(([{ contentRect }]) => setSize(contentRect));
    observer.observe(element.current);
    return () => observer.disconnect();
  }, [element]);
  return size;
}
