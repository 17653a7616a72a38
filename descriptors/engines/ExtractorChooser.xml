<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.ontology.extractor_chooser.ExtractorChooser</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>ExtractorChooser</name>
    <description>Chooses rules, learning, both or either for each question, concept and function, on held-out folds.

Statements that both sources find are always kept. Those of one source are kept if their gain on the training
answers reaches a threshold.</description>
    <configurationParameters>
      <configurationParameter>
        <name>caution</name>
        <description>The factor for the cost of a false positive. Higher values favor precision over recall.</description>
        <type>Float</type>
        <multiValued>false</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
    </configurationParameters>
    <configurationParameterSettings>
      <nameValuePair>
        <name>caution</name>
        <value>
          <float>1.0</float>
        </value>
      </nameValuePair>
    </configurationParameterSettings>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.assessment"/>
        <import name="cas_pipeline.typesystem.ontology"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs>
          <type>cas_pipeline.type.RuleStatement</type>
          <type>cas_pipeline.type.HeldOutStatement</type>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.ExtractorChoice</type>
        </outputs>
        <inputSofas>
          <sofaName>question</sofaName>
          <sofaName>target</sofaName>
        </inputSofas>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
</analysisEngineDescription>
