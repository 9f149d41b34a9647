// The settings of the whole folder: the commands' options, for those who do not use the commands.
import { useState } from "preact/hooks";
import { PALETTE_NAMES } from "../../../thermal/palettes.js";
import type { Attachment, Settings } from "../../protocol.js";
import { remembered } from "../state/choices.js";
import { changeSetting, command, hasThreshold, notice, settings, status } from "../state/folder.js";
import { frame, frameFailure, imageDetails } from "../state/frame.js";
import {
  Checkbox,
  type Choices,
  Fold,
  IconButton,
  NumberField,
  Problems,
  Select,
} from "../widgets/controls.js";
import { unitLabel } from "../widgets/format.js";

type NumberSetting = Exclude<keyof Settings, "unit" | "palette" | "range" | "split" | "model" | "sharedRois">;

const CAMERA_SETTINGS = [
  ["emissivity", "Emissivity"],
  ["distance", "Distance, m"],
  ["reflectedTemperature", "Reflected, °C"],
  ["airTemperature", "Air, °C"],
  ["humidity", "Humidity, %"],
  ["windowTransmission", "Window transmission"],
  ["windowTemperature", "Window, °C"],
] as const;

const UNITS = { "": "not stated", celsius: "°C", fahrenheit: "°F", kelvin: "kelvin", relative: "no unit" };
const PALETTES: Choices = [["", "best fit"], ...PALETTE_NAMES];

/** A request holds 64 MiB, and base64 adds a third. */
const LARGEST_ATTACHMENT_BYTES = 45e6;

const unfolded = {
  temperatures: remembered("temperatures", false),
  threshold: remembered("threshold", false),
  fieldLog: remembered("field-log", false),
};

export function StudySettings() {
  const { above, below, split } = settings.value;
  const limits = [above !== undefined && `> ${above}`, below !== undefined && `< ${below}`];
  const threshold = [...limits, split && "count"].filter(Boolean).join(", ");
  return (
    <>
      <Fold title="Temperatures" open={unfolded.temperatures} state={describeReading()}>
        <Temperatures />
      </Fold>
      <Fold title="Threshold, count" open={unfolded.threshold} state={threshold}>
        <Threshold />
      </Fold>
      <Fold title="Field log" open={unfolded.fieldLog} state={status.value.attached.fieldLog}>
        <FieldLog />
      </Fold>
      <Problems noun="note" about="on these settings" problems={status.value.settingProblems} />
    </>
  );
}

function describeReading(): string | undefined {
  const { emissivity, unit } = { ...settings.value, ...imageDetails.value?.logged };
  if (!frame.value) return undefined;
  if (frame.value.unit === "relative" && !unit) return "no unit yet";
  return emissivity === undefined ? UNITS[unit ?? "celsius"] : `emissivity ${emissivity}`;
}

function Setting({ name, label, fallback }: { name: NumberSetting; label: string; fallback?: number }) {
  const logged = imageDetails.value?.logged[name];
  return (
    <div class="field row">
      {logged === undefined ? label : `${label} (here ${logged}, by the log)`}
      <NumberField
        label={label}
        value={settings.value[name]}
        placeholder={fallback === undefined ? undefined : String(Number(fallback.toPrecision(4)))}
        onChange={(value) => changeSetting(name, value)}
      />
    </div>
  );
}

function Choice({ name, label, choices }: { name: "unit" | "palette"; label: string; choices: Choices }) {
  const choose = (value: string) => changeSetting(name, (value || undefined) as Settings[typeof name]);
  return (
    <div class="field row">
      {label}
      <Select label={label} value={settings.value[name] ?? ""} choices={choices} onChange={choose} />
    </div>
  );
}

/**
 * Shows what can apply to the open image, and whatever is set already, so that it can be taken back. For a file that
 * cannot be opened, it shows all that its message may ask for, under the names that the message uses.
 */
function Temperatures() {
  const details = imageDetails.value;
  const given = settings.value;
  const own = details?.settings ?? {};
  const isUnread = !details && !!frameFailure.value;
  const isPicture = isUnread || details?.picture;
  const isBare = details
    ? !details.picture && (!details.basis || "unit" in given) && details.basis !== "measured"
    : isUnread;
  const camera = CAMERA_SETTINGS.filter(
    ([name]) => name in given || (details?.adjustable && name in own && !name.startsWith("window")),
  );
  const isFinished = details?.basis && !details.adjustable && !isBare && !isPicture;
  return (
    <>
      {camera.map(([name, label]) => (
        <Setting key={name} name={name} label={label} fallback={name in given ? undefined : own[name]} />
      ))}
      {(isPicture || given.palette) && <Choice name="palette" label="Its palette" choices={PALETTES} />}
      {(isPicture || given.range) && <ColourBarEnds />}
      {(isBare || given.range || given.unit) && (
        <Choice name="unit" label="Unit" choices={Object.entries(UNITS)} />
      )}
      {(isBare || "scale" in given) && <Setting name="scale" label="Scale: multiply by" fallback={1} />}
      {(isBare || "offset" in given) && <Setting name="offset" label="Offset: then add" fallback={0} />}
      {(isUnread || "band" in given) && <Setting name="band" label="Band of a TIFF" />}
      <small class="muted">
        {isFinished
          ? "This file holds finished temperatures, so there is nothing to set."
          : "These hold for all images. An empty box leaves each file its own value."}
      </small>
    </>
  );
}

/** The range is set once both of its ends are typed, and dropped when either is emptied. */
function ColourBarEnds() {
  const [typed, setTyped] = useState<readonly (number | undefined)[]>(
    settings.value.range ?? [undefined, undefined],
  );
  async function change(end: number, value?: number): Promise<boolean> {
    const [low, high] = typed.with(end, value);
    setTyped([low, high]);
    await changeSetting("range", low === undefined || high === undefined ? undefined : [low, high]);
    return true;
  }
  return ["Colour bar’s range from", "Colour bar’s range to"].map((label, end) => (
    <div key={label} class="field row">
      {label}
      <NumberField label={label} value={typed[end]} onChange={(value) => change(end, value)} />
    </div>
  ));
}

function Threshold() {
  const unit = unitLabel(frame.value?.unit ?? "celsius");
  const { split = false, minPixels } = settings.value;
  return (
    <>
      <Setting name="above" label={`Only above, ${unit}`} />
      <Setting name="below" label={`Only below, ${unit}`} />
      <Checkbox
        label="Count objects, and measure each"
        checked={split}
        onChange={(checked) => changeSetting("split", checked || undefined)}
      />
      {(split || hasThreshold.value || minPixels !== undefined) && (
        <Setting name="minPixels" label="Smallest, pixels" fallback={1} />
      )}
      <small class="muted">
        A threshold holds inside each region. If no image has a region, it holds in the whole frame.
      </small>
    </>
  );
}

function FieldLog() {
  const isAttached = status.value.attached.fieldLog !== undefined;
  const logged = Object.entries(imageDetails.value?.logged ?? {}).filter(([, value]) => value !== "");
  return (
    <>
      <Attach kind="fieldLog" label="Attach a table…" accept=".csv,.tsv,.txt,.xlsx" />
      {logged.map(([column, value]) => (
        <p key={column} class="field row">
          <span class="clipped muted">{column}</span> <span class="clipped">{String(value)}</span>
        </p>
      ))}
      <small class="muted">
        {isAttached
          ? "The studio keeps a copy. Attach the table again after you change it."
          : "A CSV or Excel table with a “file” column. Emissivity, distance and the like apply to each image; other columns go into the results."}
      </small>
    </>
  );
}

/** Hands a file to the server, or shows the one that it has. */
export function Attach({ kind, label, accept }: { kind: Attachment; label: string; accept: string }) {
  const name = status.value.attached[kind];
  async function send(input: HTMLInputElement): Promise<void> {
    const [file] = input.files ?? [];
    if (file?.size > LARGEST_ATTACHMENT_BYTES) notice.value = `${file.name} is too large: the most is 45 MB.`;
    else if (file) await command("attach", { kind, name: file.name, base64: await inBase64(file) });
    // Or choosing the same file again would be no change.
    input.value = "";
  }
  return (
    <div class="row attach">
      <label class="button" title={name && "Choose another"}>
        <span class="clipped">{name ?? label}</span>
        <input
          type="file"
          aria-label={label}
          accept={accept}
          onChange={(event) => send(event.currentTarget)}
        />
      </label>
      {name && (
        <IconButton icon="close" label={`Remove ${name}`} onClick={() => command("detach", { kind })} />
      )}
    </div>
  );
}

function inBase64(file: File): Promise<string> {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(String(reader.result).split(",").pop() ?? "");
    reader.readAsDataURL(file);
  });
}
