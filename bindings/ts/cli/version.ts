/** The package's version, defined by the build. */
declare const TICKLESS_VERSION: string;

export const VERSION = TICKLESS_VERSION;
