import { serve } from "../pool-worker.js";
import { tileSegmenter } from "./segment-tile.js";

export default serve(tileSegmenter);
