export { checkFfmpeg } from "./ffmpeg.js";
export { type FilmOptions, writeFilm } from "./film.js";
export { isVideo, openVideo, VIDEO_EXTENSIONS } from "./open-video.js";
