import { scaleLinear } from "d3-scale";
import { useEffect, useRef } from "preact/hooks";
import type { RegionFigures } from "../../protocol.js";
import { isDrawingTool, tool } from "../state/choices.js";
import { changeSetting, command, settings } from "../state/folder.js";
import { mask } from "../state/mask.js";
import { address } from "../state/place.js";
import { changeRoi, type DrawnRegion, draft, rois } from "../state/rois.js";
import { Checkbox, IconButton, TextField } from "../widgets/controls.js";
import { formatValue, percent, unitLabel } from "../widgets/format.js";
import { Figures } from "./class-list.js";

export function DrawnRegions() {
  if (rois.value.length === 0 && !isDrawingTool(tool.value)) return null;
  const { sharedRois = false } = settings.value;
  return (
    <section class="drawn-regions stack">
      <h2>Drawn regions</h2>
      <Checkbox label="The same on every image" checked={sharedRois} onChange={shareRois} />
      <ul class="stack">
        {rois.value.map((roi) => (
          <RegionRow key={roi.name} roi={roi} />
        ))}
      </ul>
    </section>
  );
}

function shareRois(shared: boolean): Promise<boolean> {
  return shared ? command("share-rois", address.value) : changeSetting("sharedRois");
}

function RegionRow({ roi }: { roi: DrawnRegion }) {
  const region = mask.value?.regions.find((it) => it.drawn && it.class === roi.name);
  const row = useRef<HTMLLIElement>(null);
  // The figures of the one that is being drawn may lie below the fold.
  const isDraft = draft.value?.name === roi.name;
  const hasFigures = region !== undefined;
  useEffect(() => {
    if (isDrawingTool(tool.peek())) row.current?.scrollIntoView({ block: "nearest" });
  }, [isDraft, hasFigures]);
  return (
    <li class="card" ref={row}>
      <div class="row">
        <TextField
          label={`Name of ${roi.name}`}
          value={roi.name}
          onChange={(name) => changeRoi(roi.name, { ...roi, name })}
        />
        <IconButton icon="close" label={`Remove ${roi.name}`} onClick={() => changeRoi(roi.name)} />
      </div>
      {region && <Figures region={region} />}
      {region?.share !== undefined && (
        <small class="muted">{percent(region.share)} is past the threshold</small>
      )}
      {region?.profile && <Profile region={region} />}
    </li>
  );
}

const PROFILE = { width: 220, height: 84, left: 42, top: 6, bottom: 16 };

/** The values along a line, from where it was begun. */
function Profile({ region: { profile = [], unit } }: { region: RegionFigures }) {
  const values = profile.flatMap(({ value }) => value ?? []);
  if (values.length === 0) return null;
  const ends = [Math.min(...values), Math.max(...values)];
  const length = profile[profile.length - 1].distance;
  const x = scaleLinear([0, length], [PROFILE.left, PROFILE.width]);
  const y = scaleLinear(ends, [PROFILE.height - PROFILE.bottom, PROFILE.top]);
  const steps = profile.map(({ distance, value }, at) =>
    value === null
      ? ""
      : `${(profile[at - 1]?.value ?? null) === null ? "M" : "L"}${x(distance)} ${y(value)}`,
  );
  return (
    <svg class="profile" viewBox={`0 0 ${PROFILE.width} ${PROFILE.height}`} role="img">
      <title>{`Profile in ${unitLabel(unit)}`}</title>
      {[...new Set(ends)].map((end) => (
        <g key={end} transform={`translate(0 ${y(end)})`}>
          <line x1={PROFILE.left} x2={PROFILE.width} />
          <text x={PROFILE.left - 4} dy="0.32em" text-anchor="end">
            {formatValue(end, unit)}
          </text>
        </g>
      ))}
      <path d={steps.join("")} />
      <text x={PROFILE.left} y={PROFILE.height - 2}>
        0
      </text>
      <text x={PROFILE.width} y={PROFILE.height - 2} text-anchor="end">
        {Math.round(length)} pixels
      </text>
    </svg>
  );
}
