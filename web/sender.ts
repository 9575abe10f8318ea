// What a request says of where it comes from. docs/api.md has the fields.

const MAX_ASSIGNMENT_BYTES = 100;

export interface Sender {
  client: string;
  assignment: string | undefined;
  /** The page is showing that the server keeps code. Without this, the server keeps none. */
  told: true | undefined;
}

/** It is never stored, so no two visits can be linked. Plain http has no crypto.randomUUID. */
export function newClient(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** It only labels counts, so one that is too long is cut: a refusal would cost the student their check. */
export function assignmentOf(attribute: string | null): string | undefined {
  const name = (attribute ?? "").replace(/[\s\p{Cc}]+/gu, " ").trim();
  const bytes = new Uint8Array(MAX_ASSIGNMENT_BYTES);
  const { written } = new TextEncoder().encodeInto(name, bytes);
  return new TextDecoder().decode(bytes.subarray(0, written)) || undefined;
}
