import { PALETTE_NAMES, type PaletteName } from "../../../thermal/palettes.js";
import { palette } from "../state/choices.js";
import { status } from "../state/folder.js";
import { frame, imageDetails } from "../state/frame.js";
import { mask } from "../state/mask.js";
import { address, openFrame } from "../state/place.js";
import { Button, IconButton, Select, setter } from "../widgets/controls.js";
import { formatValue, percent, unitLabel } from "../widgets/format.js";
import { SHORTCUT_HELP } from "./shortcuts.js";
import { fitToStage, pointer, viewport, zoomIn, zoomOut } from "./viewport.js";

export function FrameBar() {
  const zoom = frame.value ? percent(viewport.value.scale) : "";
  return (
    <>
      <FrameSlider />
      <footer class="frame-bar row">
        <FrameName />
        <Readout />
        <Select
          label="Palette"
          value={palette.value}
          choices={PALETTE_NAMES}
          onChange={(name) => setter(palette)(name as PaletteName)}
        />
        <div class="buttons">
          <IconButton icon="minus" label="Zoom out" onClick={zoomOut} />
          <Button class="quiet zoom" title="Fit the image (F)" label={zoom} onClick={fitToStage} />
          <IconButton icon="plus" label="Zoom in" onClick={zoomIn} />
          <IconButton icon="keys" label="Shortcuts" popovertarget="shortcuts" />
        </div>
        <ShortcutHelp />
      </footer>
    </>
  );
}

function FrameName() {
  const shown = frame.value;
  const facts = shown && [
    `${shown.width} × ${shown.height}`,
    imageDetails.value?.source,
    shown.time?.slice(0, 19).replace("T", " "),
  ];
  const about = facts?.filter(Boolean).join(" · ");
  return (
    <div class="frame-name">
      <p class="clipped">{(shown?.address ?? address.value).image}</p>
      <p class="clipped muted" title={about}>
        {about}
      </p>
    </div>
  );
}

function Readout() {
  const shown = frame.value;
  const [x, y] = pointer.value?.map(Math.floor) ?? [-1, -1];
  if (!shown || x < 0 || y < 0 || x >= shown.width || y >= shown.height) return <p class="readout" />;
  const pixel = y * shown.width + x;
  const probability = mask.value?.probabilities?.[pixel];
  return (
    <p class="readout">
      <span class="muted">
        {probability !== undefined && `${percent(probability / 255)} · `}x {x}, y {y}
      </span>
      <b>
        {formatValue(shown.values[pixel], shown.unit)} {unitLabel(shown.unit)}
      </b>
    </p>
  );
}

function FrameSlider() {
  const { image } = address.value;
  const last = (imageDetails.value?.frames ?? 1) - 1;
  if (last < 1) return null;
  const labelled = status.value.labelled.filter((it) => it.image === image);
  return (
    <label class="frame-slider row">
      <span class="muted">Frame</span>
      <input
        type="range"
        max={last}
        list="labelled-frames"
        value={address.value.frame}
        onInput={(event) => openFrame({ image, frame: event.currentTarget.valueAsNumber })}
      />
      <datalist id="labelled-frames">
        {labelled.map((it) => (
          <option key={it.frame} value={it.frame} />
        ))}
      </datalist>
      <output>
        {address.value.frame} <span class="muted">(0 to {last})</span>
      </output>
    </label>
  );
}

function ShortcutHelp() {
  return (
    <div id="shortcuts" popover="auto">
      <h2>Shortcuts</h2>
      {SHORTCUT_HELP.map(([keys, meaning]) => (
        <p key={keys}>
          <kbd>{keys}</kbd> {meaning}
        </p>
      ))}
    </div>
  );
}
