import { serve } from "../workers/pool-worker.js";
import { pictureNumberer } from "./number-pictures.js";

export default serve(pictureNumberer);
