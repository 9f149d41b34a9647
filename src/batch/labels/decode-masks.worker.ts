import { serve } from "../pool-worker.js";
import { maskDecoder } from "./read.js";

export default serve(maskDecoder);
