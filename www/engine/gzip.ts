// Bytes as gzip in base64, which is how the tab keeps a table.

function through(bytes: Uint8Array<ArrayBuffer>, stream: CompressionStream | DecompressionStream): Response {
  return new Response(new Blob([bytes]).stream().pipeThrough(stream));
}

export async function packed(bytes: Uint8Array): Promise<string> {
  const [reader, blob] = [new FileReader(), await through(bytes.slice(), new CompressionStream("gzip")).blob()];
  await new Promise((done) => Object.assign(reader, { onloadend: done }).readAsDataURL(blob));
  return String(reader.result).split(",")[1] ?? "";
}

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

export function unpacked(text: string): Promise<ArrayBuffer> {
  return through(fromBase64(text), new DecompressionStream("gzip")).arrayBuffer();
}
