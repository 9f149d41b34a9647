import { computed, signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../../protocol.js";
import { address, openFrame, palette } from "../state/choices.js";
import { folder, status } from "../state/folder.js";
import { connection, getBlob } from "../state/server.js";
import { Segmented } from "../widgets/controls.js";
import { Icon } from "../widgets/icon.js";
import { LongList } from "../widgets/long-list.js";

const ROW_HEIGHT = 130;

const onlyLabelled = signal(false);
const labelsByImage = computed(() => new Map(status.value.labelled.map((it) => [it.image, it])));
const listed = computed(() =>
  onlyLabelled.value ? folder.value.images.filter((it) => labelsByImage.value.has(it)) : folder.value.images,
);

/** A video opens at a frame that has labels, if one has. */
function openImage(image: string): void {
  openFrame({ image, frame: labelsByImage.value.get(image)?.frame ?? 0 });
}

export function stepThroughImages(by: number): void {
  const next = listed.value[listed.value.indexOf(address.value?.image ?? "") + by];
  if (next !== undefined) openImage(next);
}

export function Filmstrip() {
  const images = listed.value;
  const choices = [
    { value: false, label: `All ${folder.value.images.length}` },
    { value: true, label: `Labelled ${labelsByImage.value.size}` },
  ];
  return (
    <aside class="filmstrip" aria-label="Images">
      <Segmented chosen={onlyLabelled} choices={choices} />
      <LongList
        count={images.length}
        rowHeight={ROW_HEIGHT}
        reveal={images.indexOf(address.value?.image ?? "")}
      >
        {(start, end) => images.slice(start, end).map((image) => <Thumbnail key={image} image={image} />)}
      </LongList>
    </aside>
  );
}

function Thumbnail({ image }: { image: string }) {
  const { source, failure } = useThumbnail(image, palette.value, connection.value === "connected");
  const labelled = labelsByImage.value.get(image);
  return (
    <button
      type="button"
      class="thumbnail"
      style={{ height: `${ROW_HEIGHT}px` }}
      title={failure ?? image}
      aria-current={address.value?.image === image}
      onClick={() => openImage(image)}
    >
      <span class="picture">
        {source && <img src={source} alt="" />}
        {failure && <small class="bad">Cannot be read</small>}
        {labelled && (
          <span class="badge" title={labelled.complete ? "Has a whole mask" : "Has strokes"}>
            <Icon name={labelled.complete ? "check" : "brush"} />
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
function useThumbnail(image: string, palette: string, connected: boolean) {
  const [thumbnail, setThumbnail] = useState<{ source?: string; failure?: string }>({});
  useEffect(() => {
    if (!connected) return;
    const dropped = new AbortController();
    const ask = () =>
      getBlob("thumbnail", { image, palette }, dropped.signal).then(
        (blob) => setThumbnail({ source: URL.createObjectURL(blob) }),
        (error) => !dropped.signal.aborted && setThumbnail({ failure: messageOf(error) }),
      );
    const timer = setTimeout(ask, 40);
    return () => {
      clearTimeout(timer);
      dropped.abort();
    };
  }, [image, palette, connected]);
  useEffect(() => () => URL.revokeObjectURL(thumbnail.source ?? ""), [thumbnail]);
  return thumbnail;
}
