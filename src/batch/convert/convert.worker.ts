import { serve } from "../pool-worker.js";
import { frameConverter } from "./convert-frames.js";

export default serve(frameConverter);
