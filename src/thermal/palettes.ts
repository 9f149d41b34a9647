/**
 * Each palette as colours from cold to hot, joined by straight lines. A stop is `RRGGBB`, evenly spaced, or
 * `LEVEL:RRGGBB` with a level from 0 to 255. The FLIR ones follow the tables that the cameras store in their
 * files; inferno, magma, plasma and viridis are matplotlib's (CC0), and turbo is Google's.
 */
const STOPS = {
  "white-hot": "000000 ffffff",
  "black-hot": "ffffff 000000",
  iron: `0:000008 7:01003b 13:020455 23:24007a 38:50009a 56:8000a9 85:ba1694 107:db3369 133:f45b36
    161:ff8c05 192:ffc100 208:ffd819 225:ffed4f 242:fafda8 255:faffff`,
  // Iron as many FLIR cameras write it to JPEG: their table is in video range, and is not stretched.
  "iron-muted": `0:001f25 7:001844 16:1d1167 27:3d0b86 38:560997 56:7f0da3 81:ac1e94 107:ce3a6a 133:e45d3d
    161:f18812 189:f4b10a 205:f2c61b 223:efda49 233:eae371 242:e7e99e 255:e1efef`,
  ironbow: `0:00000a 2:000025 8:000052 17:0c0074 19:100078 27:280089 37:440095 53:71009d 64:8f009c
    79:b00198 88:bf0692 99:ce1780 111:db2e5a 121:e4411d 131:eb520a 151:f47300 173:fb9800
    200:fec901 211:ffda0e 220:ffe531 230:fff06a 242:fff7b3 255:fffef4`,
  inferno: `0:000004 9:040314 17:0c0826 29:1c0c43 42:320a5e 55:490b6a 73:65156e 90:801f6c 107:9b2964
    124:b63458 143:d04545 158:e25734 173:ef6e21 192:f98e09 201:fc9f07 213:fbb61a 228:f7d340
    236:f3e35a 244:f1f179 249:f4f88e 255:fcffa4`,
  magma: `0:000004 12:06051a 28:180f3d 47:341069 54:400f74 61:4c117a 81:6b1d81 107:942c80 129:b83779
    152:dc4869 163:ea5661 175:f4695c 184:f9795d 194:fc8c63 207:fea571 221:febf84 255:fcfdbf`,
  plasma: `0:0d0887 11:280592 32:4c02a1 48:6600a7 63:7d03a8 71:8808a6 88:a01a9c 110:ba3388 134:d14e72
    171:ed7a52 202:fca338 227:fdca26 236:fad824 250:f3f027 255:f0f921`,
  viridis: `0:440154 15:481769 29:482979 42:443983 57:3e4a89 91:2e6e8e 129:20928c 143:1f9f88 154:23a983
    170:35b779 188:56c667 208:84d44b 238:d2e21b 246:e7e419 255:fde725`,
  hot: "0:0b0000 93:ff0000 190:ffff00 255:ffffff",
  rainbow: `0:010349 13:000759 17:00206e 32:013d9a 49:005acb 65:0171df 74:0481d4 81:0a8fa4 89:119682 96:42ab3c
    111:86c30d 128:d4d702 143:ead307 160:feae13 175:ff881e 185:fd4c2d 192:fb213b 207:f8194e 220:f95168
    234:fe9087 241:ffbfa5 255:ffe7cd`,
  "rainbow-hc":
    "0:000000 31:e700e7 62:000099 93:00e5e5 123:004f00 157:e5e800 190:790000 222:d82f2f 255:fcf8f7",
  lava: `0:000000 21:2245a1 44:0067a4 86:008c86 108:79327a 129:ae1f46 150:cd1727 173:ff3923
    192:ff5c00 213:ffa900 234:ffd900 255:ffffff`,
  arctic: `0:000195 24:0100f2 27:0207ff 39:0044fe 73:2ff4fb 86:3ee7e7 102:57b6b8 129:646464 185:ff6400
    222:ffd900 250:fff4bb 255:fff9d1`,
  spectrum: `0:000000 28:0000a0 60:00aaf0 76:00e67a 108:98fc1e 142:fcf400 204:fc0000 222:fc449b 246:fcb8fc
    255:fcf0fc`,
  jet: "0:000080 28:0000ff 32:0000ff 87:00dcfe 96:16ffe1 163:eeff09 168:feed00 227:ff1300 232:e80000 255:800000",
  turbo: `0:30123b 6:372466 12:3d358b 18:4146ac 24:4456c7 30:4666dd 36:4776ee 43:4687fb 48:4294ff
    54:3aa3fc 61:2eb4f2 75:1ad4d0 80:18ddc2 85:1ae4b6 91:25eca7 98:38f491 109:61fc6c 120:8bff4b
    127:a1fd3d 135:b7f735 145:d0ea34 156:e7d739 169:f9bc39 183:fe992c 200:f46617 209:ea4e0d
    219:da3907 237:b21a01 255:7a0403`,
  hue: "0000ff 00ffff 00ff00 ffff00 ff0000",
} as const;

export type PaletteName = keyof typeof STOPS;

export const PALETTE_NAMES = Object.keys(STOPS) as readonly PaletteName[];

/** 256 colours from cold to hot, as red, green and blue bytes. */
export const palettes = Object.fromEntries(
  PALETTE_NAMES.map((name) => [name, interpolate(STOPS[name])]),
) as Readonly<Record<PaletteName, Uint8Array>>;

function interpolate(text: string): Uint8Array {
  const stops = text.split(/\s+/).map((word, i, all) => ({
    level: word.includes(":") ? Number.parseInt(word, 10) : (255 * i) / (all.length - 1),
    colour: Number.parseInt(word.slice(-6), 16),
  }));
  const colours = new Uint8Array(768);
  for (let level = 0, next = 1; level < 256; level++) {
    if (level > stops[next].level) next++;
    const from = stops[next - 1];
    const to = stops[next];
    const share = (level - from.level) / (to.level - from.level);
    for (let channel = 0, shift = 16; channel < 3; channel++, shift -= 8) {
      const start = (from.colour >> shift) & 255;
      colours[3 * level + channel] = Math.round(start + share * (((to.colour >> shift) & 255) - start));
    }
  }
  return colours;
}
