/** What the studio opens without a folder: simulated hands on a desk. The picture in the docs is of the same scenes. */
export const DEMO_SCENES = { count: 16, width: 400 };
