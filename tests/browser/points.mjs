/** Runs in the page. The place in the window of the lowest dot in the light theme's colour for data. */
export function lowestPoint(canvas) {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const isGreen = (pixel) =>
    ((pixel >> 8) & 255) > (pixel & 255) + 50 && ((pixel >> 8) & 255) > ((pixel >> 16) & 255) + 10;
  const [at, box] = [new Uint32Array(data.buffer).findLastIndex(isGreen), canvas.getBoundingClientRect()];
  const scale = box.width / canvas.width;
  return [box.x + (at % canvas.width) * scale, box.y + (at / canvas.width) * scale - 2];
}
