import { serve } from "../pool-worker.js";
import { fileComparer } from "./compare-files.js";

export default serve(fileComparer);
