// The server's names and values, as people read them.

const NUMBERS = new Intl.NumberFormat("en-US", { maximumFractionDigits: 2 });
/** A whole number that is too large for JavaScript comes as text of 16 digits or more. */
const HUGE_NUMBER = /^[1-9]\d{15,}$/;
const MOST_DIGITS_IN_FULL = 22;

/**
 * A name such as "grass_growth", with spaces between its words.
 * @param {string} name
 */
export function spaced(name) {
  return name.replaceAll("_", " ");
}

/**
 * Any plain value as text: "yes" for true, "1,103" for 1103, and "none" for null.
 * @param {unknown} value
 */
export function readable(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number") return NUMBERS.format(value);
  const text = String(value ?? "none");
  return HUGE_NUMBER.test(text) ? readableDigits(text) : text;
}

/**
 * A huge number in full, or if it is too long for that, in the form 1.6069e60.
 * @param {string} digits
 */
function readableDigits(digits) {
  if (digits.length <= MOST_DIGITS_IN_FULL) return NUMBERS.format(BigInt(digits));
  const decimals = digits.slice(1, 5);
  const exponent = digits.length - 1;
  return `${digits[0]}.${decimals}e${exponent}`;
}
