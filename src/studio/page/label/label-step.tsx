import { ClassList } from "./class-list.js";
import { ColourBar } from "./colour-bar.js";
import { Filmstrip } from "./filmstrip.js";
import { FrameBar } from "./frame-bar.js";
import { Hint } from "./hint.js";
import { NextSteps } from "./next-steps.js";
import { Stage } from "./stage.js";
import { Toolbar } from "./toolbar.js";

export function LabelStep() {
  return (
    <main class="label-step">
      <Filmstrip />
      <section class="workbench">
        <Toolbar />
        <Hint />
        <div class="viewer">
          <Stage />
          <ColourBar />
        </div>
        <FrameBar />
      </section>
      <aside class="panel">
        <ClassList />
        <NextSteps />
      </aside>
    </main>
  );
}
