export { type BoundaryChartOptions, boundaryChart } from "./charts/boundary.js";
export { type LabelsChartOptions, labelsChart, sigmoidChart } from "./charts/curves.js";
export { calibrationChart, lossChart, precisionRecallChart, rocChart } from "./charts/performance.js";
export { coefficientChart } from "./charts/rows.js";
export type { FitReportInput, ReportSection } from "./fit-report/input.js";
export { fitReport } from "./fit-report/report.js";
export {
  formatOddsRatioTable,
  type OddsRatioTable,
  type TableFormat,
} from "./manuscript-table.js";
export {
  type FrameOptions,
  numberOverlay,
  type OverlayOptions,
  renderFrame,
  renderOverlay,
} from "./overlay/render.js";
export type { Chart, ChartOptions } from "./render/chart.js";
export { type PngOptions, renderPng, renderSvg } from "./render/render.js";
export {
  type ReportFrame,
  type ReportInput,
  type ReportProblem,
  segmentationReport,
} from "./segmentation-report/report.js";
