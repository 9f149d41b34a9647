import { Icon } from "../widgets/icon.js";

const SHORTCUTS = [
  ["B  E  P  H", "Brush, eraser, polygon, pan"],
  ["0 to 9", "Choose a class"],
  ["[  ]", "Smaller, larger brush"],
  ["Ctrl+Z  Ctrl+Y", "Undo, redo"],
  ["A", "Accept this mask"],
  ["N", "Next doubtful image"],
  ["↑  ↓", "Previous, next image"],
  ["←  →", "Previous, next frame of a video"],
  ["V", "Outline, fill, probability"],
  ["hold O", "See the image alone"],
  ["wheel  +  −  F", "Zoom, fit"],
  ["hold Space", "Pan; so does the right button"],
];

export function ShortcutHelp() {
  return (
    <>
      <button
        type="button"
        class="quiet square"
        title="Shortcuts"
        aria-label="Shortcuts"
        popovertarget="shortcuts"
      >
        <Icon name="keys" />
      </button>
      <div id="shortcuts" popover="auto">
        <h2>Shortcuts</h2>
        {SHORTCUTS.map(([keys, meaning]) => (
          <p key={keys}>
            <kbd>{keys}</kbd> {meaning}
          </p>
        ))}
      </div>
    </>
  );
}
