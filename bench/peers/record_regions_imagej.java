import ij.gui.*;
import ij.io.RoiEncoder;
import ij.process.*;
import java.awt.Point;
import java.nio.file.*;
import java.util.*;

/**
 * Records test/regions/fixtures/imagej.json: ROIs as ImageJ saves them, and the pixels that it takes each to hold.
 * From the project's folder: java -Dfile.encoding=UTF-8 -Djava.awt.headless=true -cp /usr/share/java/ij.jar bench/peers/record_regions_imagej.java
 */
class RecordImageJ {
  public static void main(String[] arguments) throws Exception {
    int[] xs = {3, 25, 31, 17, 6}, ys = {2, 5, 22, 13, 26};
    float[] exactXs = {3.3f, 25.1f, 31.7f, 17.4f, 6.2f}, exactYs = {2.6f, 5.2f, 22.9f, 13.1f, 26.4f};
    Map<String, Roi> rois = new LinkedHashMap<>();
    rois.put("box", new Roi(4, 3, 11, 7));
    rois.put("box past the corner", new Roi(-3, -2, 9, 6));
    rois.put("box at fractions", new Roi(4.7, 3.6, 10.6, 7.7));
    rois.put("rounded box", new Roi(4, 3, 24, 18, 12));
    rois.put("oval", new OvalRoi(5, 4, 23, 14));
    rois.put("oval at fractions", new OvalRoi(5.3, 4.6, 22.5, 13.7));
    rois.put("polygon", new PolygonRoi(xs, ys, 5, Roi.POLYGON));
    rois.put("freehand", new PolygonRoi(exactXs, exactYs, 5, Roi.FREEROI));
    rois.put("turned ellipse", new EllipseRoi(5, 6, 30, 22, 0.4));
    rois.put("turned box", new RotatedRectRoi(8.2, 8.1, 28.3, 19.4, 7));
    rois.put("frame and island", new ShapeRoi(new Roi(2, 2, 20, 20)).not(new ShapeRoi(new Roi(6, 6, 8, 8))).or(new ShapeRoi(new Roi(26, 4, 5, 5))));
    rois.put("spot é", new PointRoi(7, 9));
    rois.put("spots at fractions", new PointRoi(exactXs, exactYs, 5));
    rois.put("level line", new Line(3, 8, 20, 8));
    rois.put("diagonal line", new Line(3, 4, 18, 19));

    StringJoiner records = new StringJoiner(",\n");
    for (Map.Entry<String, Roi> entry : rois.entrySet()) {
      entry.getValue().setName(entry.getKey());
      byte[] bytes = RoiEncoder.saveAsByteArray(entry.getValue());
      TreeSet<Integer> pixels = new TreeSet<>();
      Roi roi = ij.io.RoiDecoder.openFromByteArray(bytes);
      if (roi instanceof PointRoi) pixels.addAll(measuredPixels(roi));
      else for (Point point : roi.getContainedPoints()) if (point.x >= 0 && point.y >= 0) pixels.add(point.y * 40 + point.x);
      records.add(String.format("{\"name\":\"%s\",\"file\":\"%s\",\"pixels\":%s}",
          entry.getKey(), Base64.getEncoder().encodeToString(bytes), pixels.toString().replace(" ", "")));
    }
    Files.writeString(Path.of("test/regions/fixtures/imagej.json"), String.format(
        "{\"source\":\"ImageJ %s, by bench/peers/record_regions_imagej.java\",\"width\":40,\"height\":30,\"rois\":[\n%s]}\n",
        ij.ImageJ.VERSION, records));
  }

  /** What Analyze > Measure reads under each point, on an image whose values are its pixels' places. */
  static List<Integer> measuredPixels(Roi roi) {
    FloatProcessor places = new FloatProcessor(40, 30);
    for (int i = 0; i < 40 * 30; i++) places.setf(i, i);
    ij.ImagePlus image = new ij.ImagePlus("", places);
    image.setRoi(roi);
    ij.measure.ResultsTable table = new ij.measure.ResultsTable();
    new ij.plugin.filter.Analyzer(image, ij.measure.Measurements.MEAN, table).measure();
    return Arrays.stream(table.getColumn("Mean")).mapToObj(mean -> (int) mean).toList();
  }
}
