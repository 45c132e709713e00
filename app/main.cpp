#include <CLI/CLI.hpp>
#include <cstdio>
#include <system_error>

#include "app/commands.hpp"
#include "app/interruption.hpp"
#include "model/bad_input.hpp"

namespace {

using namespace ringside;
using app::Arguments;
using app::Exit;

class CommandLine {
 public:
  CommandLine() {
    program_.set_version_flag("--version", "ringside " RINGSIDE_VERSION);
    program_.require_subcommand(0, 1);
    program_.footer(
        "With no subcommand it opens the window. SCENARIO is a name from 'ringside list', or a "
        "file.\nExit status: 0 fine, 1 a violation, 2 bad input, 3 the search ended incomplete.");
    takes_scenario(program_)->required(false);
    takes_memory(program_);

    takes_json(add("list", "List the built-in scenarios and lessons", app::list));

    CLI::App& run = add("run", "Run on real threads at full speed, with all checks on", app::run);
    takes_scenario(run);
    takes_seconds(run, "When to stop (by default roles run for 2, and scripts to their end)");
    takes_json(run);

    CLI::App& explore = add("explore", "Search every execution", app::explore);
    takes_scenario(explore);
    takes_seconds(explore, "When to give up (default 60)");
    explore.add_option("--save", arguments_.save, "Save the failing run here")->type_name("FILE");
    takes_memory(explore);
    explore.add_flag("--orders", arguments_.orders,
                     "Find the weakest memory orders that hold, or the least that cure a failure");
    explore
        .add_option("--jobs", arguments_.jobs, "Threads that search (default: one for each core)")
        ->type_name("N")
        ->check(CLI::Range(1, 1024).description(""));
    takes_json(explore);

    CLI::App& replay =
        add("replay", "Run a saved schedule again, and print its steps", app::replay);
    takes_scenario(replay);
    takes_json(replay);

    CLI::App& measure = add("measure", "Time the library as parameters vary", app::measure);
    takes_scenario(measure);
    measure
        .add_option("--sweep", arguments_.sweeps,
                    "Values to try (default: each variant by 1, 2 and 4 threads)")
        ->type_name("KEY=1,2,4")
        ->allow_extra_args(false);
    measure.add_option("--repeats", arguments_.repeats, "Trials of each point")
        ->check(CLI::Range(1, 1000))
        ->capture_default_str();
    takes_seconds(measure, "For each point, over all its trials (default 0.1 a trial)");
    takes_json(measure);
    measure.add_flag("--csv", arguments_.csv, "Print CSV")->excludes("--json");

    CLI::App& dump = add("dump", "Print the messages in an HAProxy ring file", app::dump);
    dump.add_option("RINGFILE", arguments_.scenario, "A ring's backing file")->required();
    dump.add_flag("--follow", arguments_.follow, "Go on printing new messages");
    takes_json(dump);

    CLI::App& render = add("render", "Draw a scenario, a saved run or a ring file", app::render);
    takes_scenario(render);
    takes_memory(render);
    render
        .add_option("--out", arguments_.out,
                    "A .png, .svg or .pdf; an animated .gif; or a .json trace")
        ->required()
        ->type_name("FILE");
    render.add_option("--size", arguments_.size, "In pixels")
        ->type_name("WxH")
        ->capture_default_str();
    render.add_option("--step", arguments_.step, "Draw the state after this many steps")
        ->type_name("N")
        ->check(CLI::Range(0, INT32_MAX).description(""));
    render.add_flag("--handout", arguments_.handout, "A PDF with a page for each step");
    render.add_option("--theme", arguments_.theme, "The colours")
        ->transform(CLI::IsMember({"dark", "light"}, CLI::ignore_case))
        ->capture_default_str();
  }

  Exit carry_out(int argc, char** argv) {
    try {
      program_.parse(argc, argv);
    } catch (const CLI::Success& help_or_version) {
      program_.exit(help_or_version);
      return Exit::fine;
    } catch (const CLI::ParseError& error) {
      throw core::BadInput("", "{}; see 'ringside --help'", error.what());
    }
    return command_(arguments_);
  }

 private:
  CLI::App& add(const char* name, const char* help, Exit (*command)(const Arguments&)) {
    return *program_.add_subcommand(name, help)
                ->callback([this, command] { command_ = command; })
                ->footer("");
  }

  CLI::Option* takes_scenario(CLI::App& command) {
    command.add_option("--set", arguments_.overrides, "Override a parameter, or the flaw")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    return command.add_option("SCENARIO", arguments_.scenario, "A built-in name or a file")
        ->required();
  }

  void takes_memory(CLI::App& command) {
    const auto choose = [this](const std::string& model) {
      arguments_.overrides.push_back("memory=" + model);
    };
    command.add_option_function<std::string>("--memory", choose, "The memory model (default c++)")
        ->transform(CLI::IsMember({"c++", "sc"}, CLI::ignore_case));
  }

  void takes_seconds(CLI::App& command, const char* help) {
    // Not CLI::Range, which lets NaN through.
    const auto is_time = [](const std::string& text) {
      double seconds = 0;
      const bool valid = CLI::detail::lexical_cast(text, seconds) && seconds > 0 && seconds <= 1e7;
      return valid ? ""
                   : "must be a number above 0 and up to 10000000, not " + core::in_quotes(text);
    };
    command.add_option("--seconds", arguments_.seconds, help)->type_name("N")->check(is_time);
  }

  void takes_json(CLI::App& command) { command.add_flag("--json", arguments_.json, "Print JSON"); }

  CLI::App program_{"Watch, steer, prove and time real concurrent code.", "ringside"};
  Arguments arguments_;
  Exit (*command_)(const Arguments&) = app::open_window;
};

Exit refuse(const std::string& cause) {
  std::fputs(("ringside: " + cause + "\n").c_str(), stderr);  // std::print could throw
  return Exit::bad_input;
}

Exit guarded_main(int argc, char** argv) {
  try {
    app::watch_for_interruption();
    const Exit exit = CommandLine().carry_out(argc, argv);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot write the output");
    return exit;
  } catch (const std::bad_alloc&) {
    return refuse("there is not enough memory for this scenario");
  } catch (const std::exception& error) {
    return refuse(error.what());
  }
}

}  // namespace

int main(int argc, char** argv) { return static_cast<int>(guarded_main(argc, argv)); }
