import { render } from "preact";
import { messageOf } from "../protocol.js";
import { App } from "./app.js";
import { listenForShortcuts } from "./label/shortcuts.js";
import { openRememberedFrame } from "./state/choices.js";
import { folder, followStatus, loadFolder } from "./state/folder.js";
import { openOutbox } from "./state/outbox.js";
import { shareToken } from "./state/server.js";
import "./styles/base.css";
import "./styles/shell.css";
import "./styles/label.css";
import "./styles/viewer.css";
import "./styles/side-panel.css";
import "./styles/measure.css";

try {
  await loadFolder();
  document.title = `${folder.value.name} · thermologit studio`;
  shareToken(folder.value.id);
  openOutbox();
  openRememberedFrame();
  listenForShortcuts();
  render(<App />, document.body);
  void followStatus();
} catch (error) {
  render(<p class="placeholder">{messageOf(error)}</p>, document.body);
}
