package sluice.app.cli;

import java.io.PrintWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Rows of text in aligned columns. */
public final class Table {
    private Table() {}

    public static void print(PrintWriter out, List<List<String>> rows) {
        Map<Integer, Integer> widths = new HashMap<>();
        for (List<String> row : rows) {
            for (int column = 0; column < row.size(); column++) {
                widths.merge(column, row.get(column).length(), Math::max);
            }
        }
        for (List<String> row : rows) {
            var line = new StringBuilder();
            for (int column = 0; column < row.size(); column++) {
                String cell = row.get(column);
                line.append(cell).repeat(' ', widths.getOrDefault(column, 0) - cell.length() + 2);
            }
            out.println(line.toString().stripTrailing());
        }
    }
}
