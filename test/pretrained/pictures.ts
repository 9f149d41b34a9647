/** Waves with a bright ellipse on them, as bench/peers/record_pretrained.py draws them. */
export function wavyPicture(width, height, planes = 1) {
  const values = Float32Array.from({ length: planes * width * height }, (_, i) => {
    const [x, y, plane] = [i % width, Math.floor(i / width) % height, Math.floor(i / width / height)];
    const inside = ((x / width - 0.4) / 0.25) ** 2 + ((y / height - 0.55) / 0.2) ** 2 < 1;
    return 0.3 + 0.15 * Math.sin(x / 7 + plane) * Math.cos(y / 11) + (inside ? 0.45 : 0);
  });
  return { width, height, values };
}
