import { serve } from "../workers/pool-worker.js";
import { frameConverter } from "./convert-frames.js";

export default serve(frameConverter);
