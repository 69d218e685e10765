/* Plays the recipe for Unreal in the stand-in, at 50 frames a second.  run.sh has its output. */
#include "../../../examples/engines/unreal/Torch.h"
#include <cstdio>

using namespace std::chrono_literals;

/* NOLINTNEXTLINE(bugprone-exception-escape): it is built without exceptions, as Unreal is */
int main()
{
	FSubsystemCollectionBase collection;
	UWorld world;
	UTimerSubsystem timers;
	ATorch torch, doused;
	gamesched::timer menu, steps;
	int frame = 0, stepped = 0, burnt = 0;

	world.Time = 100;
	world.RealTime = 200;
	world.Dilation = 0.5;
	world.Subsystem = &timers;
	timers.Outer = torch.Outer = doused.Outer = &world;
	timers.Initialize(collection);
	for (int i = 0; i < 20; i++) {
		torch.Light();
		doused.Light();
	}
	menu.after(timers.Loop.real(), 1500ms, [&] { std::printf("menu in frame %d\n", frame); });
	steps.each_tick(timers.Loop.game().fixed(), [&] { stepped++; });
	for (frame = 1; frame <= 300; frame++) {
		world.Paused = frame > 50 && frame <= 100;
		world.Tick(0.02);
		if (frame == 200)
			doused.EndPlay(EEndPlayReason::Destroyed);
		if (torch.Burnt != burnt)
			std::printf("%d burnt in frame %d\n", burnt = torch.Burnt, frame);
	}
	timers.Deinitialize();
	std::printf("%d steps, %d burnt after EndPlay\n", stepped, doused.Burnt);
}
