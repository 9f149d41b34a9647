import { render } from "preact";
import { messageOf } from "../protocol.js";
import "./styles/base.css";
import "./styles/shell.css";
import "./styles/label.css";
import "./styles/viewer.css";
import "./styles/side-panel.css";
import "./styles/measure.css";

try {
  // The page's state is made of the server's first answers, so loading it fails if the server refuses.
  (await import("./app.js")).start();
} catch (error) {
  render(<p class="placeholder">{messageOf(error)}</p>, document.body);
}
