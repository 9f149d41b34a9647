import { serve } from "../workers/pool-worker.js";
import { tileSegmenter } from "./segment-tile.js";

export default serve(tileSegmenter);
