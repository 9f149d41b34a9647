import { serve } from "../workers/pool-worker.js";
import { maskDecoder } from "./read.js";

export default serve(maskDecoder);
