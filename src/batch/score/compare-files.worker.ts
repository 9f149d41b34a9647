import { serve } from "../workers/pool-worker.js";
import { fileComparer } from "./compare-files.js";

export default serve(fileComparer);
