package sluice.app.proof;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.HexFormat;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import sluice.app.cli.BaseCommand;
import sluice.app.cli.ReportOptions;
import sluice.app.cli.RequestOptions;
import sluice.filecoin.request.CheckedRequest;

@Command(
        name = "inspect",
        description = "Checks a request's vanilla proofs, without parameters, and says what it holds.")
public final class InspectCommand extends BaseCommand {
    @Mixin
    private final RequestOptions request = new RequestOptions();

    @Mixin
    private final ReportOptions format = new ReportOptions();

    @Override
    protected void run() throws IOException {
        CheckedRequest checked = CheckedRequest.check(request.request());
        out().println(
                        format.json()
                                ? toJson(checked)
                                : checked.describe().toText().stripTrailing());
    }

    /** Adds each partition's public inputs, without the constant ONE, as the hex of their little-endian bytes. */
    private static String toJson(CheckedRequest checked) throws IOException {
        var json = (ObjectNode) new ObjectMapper().readTree(checked.describe().toJson());
        ArrayNode partitions = json.putArray("public_inputs");
        for (int partition = 0; partition < checked.partitions(); partition++) {
            ArrayNode inputs = partitions.addArray();
            checked.publicInputs(partition)
                    .forEach(input -> inputs.add(HexFormat.of().formatHex(input.toBytes())));
        }
        return json.toString();
    }
}
