/** Strokes on a grid of 20 × 20. */
const PATHS = {
  brush: "M17 3c-3 1-7 5-9 8l2 2c3-2 6-7 7-10zM8 11c-4 0-2 4-5 6 4 1 7-1 7-4",
  eraser: "M8 17l-5-5 8-8 6 6-7 7zm-1.5-8.5l6 6M10 17h7",
  polygon: "M4 7l7-4 6 5-3 9-9-2z",
  object: "M3 7V3h4M13 3h4v4M17 13v4h-4M7 17H3v-4M10 6.5c3-1 5 3 2.5 5S6 15 7 11s0-3.5 3-4.5z",
  box: "M3 5h14v10H3z",
  spot: "M10 2v5M10 13v5M2 10h5M13 10h5M10 9.9v.2",
  line: "M4 16L16 4M2.5 14.5l3 3M14.5 2.5l3 3",
  report: "M5 2h7l4 4v12H5zM8 10h5M8 14h5",
  pan: "M10 2v16M2 10h16M8 4l2-2 2 2M8 16l2 2 2-2M4 8l-2 2 2 2M16 8l2 2-2 2",
  undo: "M7 4L3 8l4 4M3 8h9a4 4 0 010 8H9",
  redo: "M13 4l4 4-4 4M17 8H8a4 4 0 000 8h3",
  clear: "M4 6h12M8 6V4h4v2M6 6l1 11h6l1-11",
  check: "M4 11l4 4 8-9",
  plus: "M10 4v12M4 10h12",
  minus: "M4 10h12",
  close: "M5 5l10 10M15 5L5 15",
  rename: "M4 16l1-4 8-8 3 3-8 8z",
  next: "M4 10h12M11 5l5 5-5 5",
  download: "M10 3v10M6 9l4 4 4-4M4 17h12",
  keys: "M2 5h16v10H2zM5 8h1m3.5 0h1M14 8h1M6 12h8",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 20 20" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
