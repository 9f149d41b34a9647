// Every kernel that TypeScript may call. Pointers are byte offsets into the one shared memory.
export * from "./bytes";
export * from "./image/index";
export * from "./logistic/index";
export * from "./network/index";
export * from "./table/index";
export * from "./thermal/counts";
export * from "./thermal/matrix-line";
