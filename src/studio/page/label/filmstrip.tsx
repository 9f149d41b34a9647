import { computed } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { frameKey, messageOf } from "../../protocol.js";
import { palette, remembered } from "../state/choices.js";
import { imageStamps, images, labelsByFrame, status } from "../state/folder.js";
import { address, openFrame } from "../state/place.js";
import { connection, getBlob } from "../state/server.js";
import { Segmented } from "../widgets/controls.js";
import { Icon } from "../widgets/icon.js";
import { LongList } from "../widgets/long-list.js";

const ROW_HEIGHT = 112;
const BADGES = { check: "Has a whole mask", brush: "Has strokes", box: "Has drawn regions" };

const onlyLabelled = remembered("only-labelled", false);
const labelsByImage = computed(() => new Map(status.value.labelled.map((it) => [it.image, it])));
/** Drawn regions count as labels here, or they could not be found again among thousands of images. */
const marked = computed(() => new Set([...labelsByImage.value.keys(), ...status.value.drawnOn]));
const listed = computed(() =>
  onlyLabelled.value ? images.value.filter((it) => marked.value.has(it)) : images.value,
);

/** A video opens at a frame that has labels, if one has. */
function openImage(image: string): void {
  openFrame({ image, frame: labelsByImage.value.get(image)?.frame ?? 0 });
}

export function stepThroughImages(by: number): void {
  const next = listed.value[listed.value.indexOf(address.value.image) + by];
  if (next !== undefined) openImage(next);
}

export function Filmstrip() {
  const shown = listed.value;
  const choices = [
    { value: false, label: `All ${images.value.length}` },
    { value: true, label: `Labelled ${marked.value.size}` },
  ];
  return (
    <aside class="filmstrip column" aria-label="Images" style={{ "--row-height": `${ROW_HEIGHT}px` }}>
      <Segmented chosen={onlyLabelled} choices={choices} />
      <LongList count={shown.length} rowHeight={ROW_HEIGHT} reveal={shown.indexOf(address.value.image)}>
        {(start, end) => shown.slice(start, end).map((image) => <Thumbnail key={image} image={image} />)}
      </LongList>
    </aside>
  );
}

/** Of a whole file or, with a `frame`, of that one. */
export function Thumbnail({ image, frame }: { image: string; frame?: number }) {
  const query = { image, frame: frame ?? 0, palette: palette.value, stamp: imageStamps.value.get(image) };
  const { source, failure } = useThumbnail(query, connection.value === "connected");
  const labelled =
    frame === undefined
      ? labelsByImage.value.get(image)
      : labelsByFrame.value.get(frameKey({ image, frame }));
  const badge = labelled
    ? labelled.complete
      ? "check"
      : "brush"
    : status.value.drawnOn.includes(image) && "box";
  return (
    <button
      type="button"
      class="thumbnail"
      title={failure ?? image}
      aria-current={address.value.image === image && (frame ?? address.value.frame) === address.value.frame}
      onClick={() => (frame === undefined ? openImage(image) : openFrame({ image, frame }))}
    >
      <span class="picture">
        {source && <img src={source} alt="" />}
        {failure && <small class="bad">Cannot be read</small>}
        {badge && (
          <span class="badge" title={BADGES[badge]}>
            <Icon name={badge} />
          </span>
        )}
      </span>
      <span class="clipped name">
        <bdi>{image}</bdi>
      </span>
    </button>
  );
}

/** The request is dropped when its row scrolls out of sight, so a long scroll leaves no queue behind. */
function useThumbnail(query: object, connected: boolean) {
  const [thumbnail, setThumbnail] = useState<{ source?: string; failure?: string }>({});
  useEffect(() => {
    if (!connected) return;
    const dropped = new AbortController();
    const ask = () =>
      getBlob("thumbnail", query, dropped.signal).then(
        (blob) => setThumbnail({ source: URL.createObjectURL(blob) }),
        (error) => !dropped.signal.aborted && setThumbnail({ failure: messageOf(error) }),
      );
    const timer = setTimeout(ask, 40);
    return () => {
      clearTimeout(timer);
      dropped.abort();
    };
  }, [JSON.stringify(query), connected]);
  useEffect(() => () => URL.revokeObjectURL(thumbnail.source ?? ""), [thumbnail]);
  return thumbnail;
}
