import { writeFileSync } from "node:fs";
import { commandReference } from "./command-reference.js";

writeFileSync("docs/commands.md", commandReference());
