#include "TimerSubsystem.h"
#include "Engine/World.h"

/* This time is dilated, and stops in a pause. */
static sched_time ReadWorld(sched_source *Source)
{
	return sched_time_from_seconds(static_cast<FWorldTime *>(Source)->World->GetTimeSeconds());
}

void UTimerSubsystem::Initialize(FSubsystemCollectionBase &Collection)
{
	Super::Initialize(Collection);
	Source.now = ReadWorld;
	Source.World = GetWorld();
	RealTime = sched_time_from_seconds(GetWorld()->GetRealTimeSeconds());
	sched_loop_set_source(Loop.c(), &Source);
}

void UTimerSubsystem::Deinitialize()
{
	sched_loop_set_source(Loop.c(), nullptr);
	Super::Deinitialize();
}

/* Unreal has no fixed steps on the game thread, so each frame of play is one. */
void UTimerSubsystem::Tick(float DeltaTime)
{
	sched_time Now = sched_time_from_seconds(GetWorld()->GetRealTimeSeconds());

	Super::Tick(DeltaTime);
	sched_loop_advance(Loop.c(), Now - RealTime);
	RealTime = Now;
	if (!GetWorld()->IsPaused())
		sched_loop_run(Loop.c(), SCHED_FIXED);
	sched_loop_run(Loop.c(), SCHED_UPDATE);
}

bool UTimerSubsystem::IsTickableWhenPaused() const
{
	return true;
}

TStatId UTimerSubsystem::GetStatId() const
{
	RETURN_QUICK_DECLARE_CYCLE_STAT(UTimerSubsystem, STATGROUP_Tickables);
}
