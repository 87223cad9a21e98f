package sluice.app.cli;

import java.io.PrintWriter;
import picocli.CommandLine.Option;

/** The choice between a report for people and one for programs. */
public final class ReportOptions {
    @Option(names = "--json", description = "Print the report as JSON.")
    private boolean json;

    public boolean json() {
        return json;
    }

    public void print(PrintWriter out, Report report) {
        if (json) {
            out.println(report.toJson());
        } else {
            report.printText(out);
        }
    }
}
