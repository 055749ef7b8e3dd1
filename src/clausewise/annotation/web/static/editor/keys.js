// Reading a key press the same way on any keyboard layout.

const SIGNS = ["/", "=", "[", "]", ".", ">", "!", "?"];
// Where a US keyboard has the signs, without and with Shift.
const PLACES = {
  Slash: "/?",
  Equal: "=",
  BracketLeft: "[",
  BracketRight: "]",
  Period: ".>",
  Space: "  ",
};

/** What the key types, if we know that. Otherwise what its place types on a US keyboard. */
export function keyName({ key, code, shiftKey }) {
  if (/^[a-z0-9]$/i.test(key)) return key.toLowerCase();
  const letter = code.match(/^Key(.)$/)?.[1].toLowerCase();
  // Hebrew and Arabic keyboards have these signs among their letters.
  if (letter && ["/", "[", "]"].includes(key)) return letter;
  if (SIGNS.includes(key)) return key;
  return letter ?? code.match(/^Digit(.)$/)?.[1] ?? PLACES[code]?.[+shiftKey] ?? key;
}
