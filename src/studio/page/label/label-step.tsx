import { ClassList } from "../panel/class-list.js";
import { DrawnRegions } from "../panel/drawn-regions.js";
import { NextSteps, Suggestions } from "../panel/next-steps.js";
import { StudySettings } from "../panel/settings.js";
import { showsPhoto } from "../state/choices.js";
import { imageStamps } from "../state/folder.js";
import { imageDetails } from "../state/frame.js";
import { address } from "../state/place.js";
import { addressOf } from "../state/server.js";
import { Fold } from "../widgets/controls.js";
import { ColourBar } from "./colour-bar.js";
import { Filmstrip } from "./filmstrip.js";
import { FrameBar } from "./frame-bar.js";
import { Hint } from "./hint.js";
import { Stage } from "./stage.js";
import { Toolbar, Tools } from "./toolbar.js";

export function LabelStep() {
  return (
    <main class="label-step">
      <Filmstrip />
      <section class="workbench column">
        <Toolbar />
        <Hint />
        <div class="viewer">
          <Tools />
          <Stage />
          <ColourBar />
        </div>
        <FrameBar />
      </section>
      <aside class="panel column">
        <div class="scrolling">
          <Photo />
          <ClassList />
          <DrawnRegions />
          <Suggestions />
          <StudySettings />
        </div>
        <NextSteps />
      </aside>
    </main>
  );
}

/** The camera's visible photo. Its field of view is not the frame's, so it stands beside it and not beneath. */
function Photo() {
  if (!imageDetails.value?.hasPhoto) return null;
  const { image } = address.value;
  const source = addressOf("photo", { image, stamp: imageStamps.value.get(image) });
  return (
    <Fold title="Photo" open={showsPhoto}>
      <button type="button" class="photo" title="Enlarge" popovertarget="large-photo">
        <img src={source} alt="What the camera saw in visible light" />
      </button>
      <img id="large-photo" popover="auto" src={source} alt="" />
    </Fold>
  );
}
