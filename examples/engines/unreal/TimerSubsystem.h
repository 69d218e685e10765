/* Unreal keeps time, and each world has a loop.  Callbacks must not throw, as elsewhere in it. */
#pragma once

#include "CoreMinimal.h"
#include "Subsystems/WorldSubsystem.h"
#include <gamesched.hpp>

#include "TimerSubsystem.generated.h"

struct FWorldTime : sched_source {
	const UWorld *World;
};

UCLASS()
class UTimerSubsystem : public UTickableWorldSubsystem
{
	GENERATED_BODY()

public:
	void Initialize(FSubsystemCollectionBase &Collection) override;
	void Deinitialize() override;
	void Tick(float DeltaTime) override;
	bool IsTickableWhenPaused() const override;
	TStatId GetStatId() const override;

	gamesched::loop Loop;

private:
	FWorldTime Source = {};
	sched_time RealTime = 0;
};
