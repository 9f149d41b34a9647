const MISSING = /^(|\?|n\/a|na|nan|null|<na>|\\n|#n\/a|#na|#null!|#div\/0!|#value!|#num!|#ref!|#name\?)$/i;
const NO_NUMBER = /^(\.|[-–—]+|none|nil|missing|n\.a\.?)$/i;

/** The text of a workbook's cell whose formula was never computed. */
export const UNSAVED_FORMULA = "(formula without a saved result)";

/** Whether a cell says that its value is missing, whatever the column holds. */
export function isMissing(text: string): boolean {
  return MISSING.test(text);
}

/** Among numbers, `-` and `None` are missing too. Among words they are categories. */
export function isMissingNumber(text: string): boolean {
  return MISSING.test(text) || NO_NUMBER.test(text);
}

/** Text without what a reader does not see in it: wide letters, doubled or invisible spaces, and enclosing quotes. */
export function tidy(text: string): string {
  if (/^[!#-&(-~]*$/.test(text)) return text;
  const spaced = text
    .normalize()
    .replace(/[Ａ-Ｚａ-ｚ]/g, (wide) => wide.normalize("NFKC"))
    .replace(/[\u200b\ufeff]/g, "")
    .replace(/\s+/g, " ")
    .trim();
  return spaced.replace(/^(?:'(.*)'|=?"(.*)"|“(.*)”)$/, "$1$2$3").trim();
}

export function fold(text: string): string {
  return tidy(text).toLowerCase();
}
