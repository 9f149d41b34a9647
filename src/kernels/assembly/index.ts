// Every kernel that TypeScript may call. Pointers are byte offsets into the one shared memory.
export * from "./bytes";
export * from "./logistic/index";
export * from "./table/index";
