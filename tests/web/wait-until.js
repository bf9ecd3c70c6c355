/** Waits until `readValue()` resolves to `expected`, which may be an asymmetric matcher. Throws after 30 s. */
export async function waitUntil(readValue, expected) {
  const deadline = Date.now() + 30_000;
  for (;;) {
    const value = await readValue();
    try {
      return expect(value).toEqual(expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}
