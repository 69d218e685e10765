# shellcheck shell=bash
# Sourced, at the top of the tree, by what builds C#.  It needs $scratch, and $tools, where ./dev
# has installed the .NET SDK.  Nothing is fetched, sent, or left running.

export DOTNET_ROOT=${tools:?}/lib/dotnet DOTNET_CLI_HOME=${scratch:?}/home
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=false
export DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_SKIP_WORKLOAD_INTEGRITY_CHECK=1
export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 DOTNET_EnableDiagnostics=0
PATH=$DOTNET_ROOT:$PATH
mkdir -p "$DOTNET_CLI_HOME"
echo '<configuration><packageSources><clear/></packageSources></configuration>' \
	>"$scratch/nuget.config"

mapfile -t binding < <(find examples/csharp -name '*.cs' ! -name Main.cs)

# csharp FOR NAME ARGUMENT...: compiles NAME.exe in $scratch, with the binding, for "dotnet" or
# "mono" to run.  Unity, too, compiles with this compiler and runs on Mono.
csharp() {
	local options references runtime

	if [ "$1" = mono ]; then
		references=(/usr/lib/mono/4.5/{mscorlib,System,System.Core}.dll)
		options=(-langversion:8)
	else
		references=("$DOTNET_ROOT"/packs/Microsoft.NETCore.App.Ref/*/ref/*/*.dll)
		options=('-define:NETCOREAPP;NET5_0_OR_GREATER')
		runtime=$(ls "$DOTNET_ROOT/shared/Microsoft.NETCore.App")
		printf '{"runtimeOptions": {"framework": {"name": "%s", "version": "%s"}}}\n' \
			Microsoft.NETCore.App "$runtime" >"$scratch/$2.runtimeconfig.json"
	fi
	dotnet "$DOTNET_ROOT"/sdk/*/Roslyn/bincore/csc.dll -nologo -nostdlib -optimize -warn:9999 \
		-warnaserror "${options[@]}" "${references[@]/#/-r:}" -out:"$scratch/$2.exe" \
		"${binding[@]}" "${@:3}"
}
