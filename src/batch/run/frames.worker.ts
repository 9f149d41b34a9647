import { serve } from "../workers/pool-worker.js";
import { frameProcessor } from "./process-frames.js";

export default serve(frameProcessor);
