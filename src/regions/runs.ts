export * from "../labels/runs.js";
